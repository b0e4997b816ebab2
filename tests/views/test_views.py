"""Every view of a tree takes every kind of game, and a tree however it is named."""

import io
import json
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import pytest
from own_games import OWN_GAMES, rude_tree
from sample_trees import hand_tree, plain_tree
from tools_needed import program

import treebuild
from treebuild.games.rules import Turn
from treebuild.games.typed import format_position
from treebuild.views.drawing import svg_text

MIXTURE = Path(__file__).parents[1] / "files" / "stored" / "jotto-v1.mixture"


def svg_texts(svg):
    return {text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")}


@pytest.mark.parametrize("name", OWN_GAMES)
def test_an_own_game_is_inspected_compared_and_exported(run, tmp_path, name):
    game = OWN_GAMES[name]()
    tree, path = plain_tree(game), tmp_path / "tree"
    treebuild.save_tree(tree, path)
    secret, guesses = next(iter(treebuild.inspect_tree(tree).worst_paths().items()))
    after = format_position([Turn(guesses[0], game.rules.reply(guesses[0], secret))])
    text = run("inspect", path, "--worst", "--after", after, "--secret", secret).stdout
    assert f"Next guess: {guesses[1]}" in text and f"The game against {secret}," in text
    for fork in treebuild.compare_trees(path, plain_tree(game, 1)).forks:
        assert treebuild.inspect_tree(tree, fork.after).summary()["first_guess"] == fork.guesses[0]
    graph = nx.read_graphml(io.BytesIO(treebuild.export_tree(path, "graphml").encode()))
    assert {wins for _, wins in graph.nodes.data("wins") if wins} == set(game.secrets)
    assert {edge["reply"] for edge in graph["0"].values()} == set(tree.root.branches)


@pytest.mark.slow
def test_odd_names_and_replies_stay_text_in_a_picture_and_in_dot():
    tree = plain_tree(OWN_GAMES["odd names"]())
    written = {
        *tree.game.secrets,
        *(reply for *_, reply in treebuild.to_graph(tree).edges.data("reply")),
    }
    assert {text.rstrip("*") for text in svg_texts(svg_text(tree))} >= written
    dot = treebuild.export_tree(tree, "dot").encode()
    drawn = subprocess.run(
        [program("dot"), "-Tsvg"], input=dot, capture_output=True, check=True, timeout=300
    )
    assert svg_texts(drawn.stdout) >= written


def test_a_picture_masks_an_offensive_secret():
    tree, rude = rude_tree()
    svg = svg_text(tree)
    assert rude not in svg and f"{rude[0]}••••" in svg


def test_graphml_has_its_booleans_in_lower_case():
    root = ElementTree.fromstring(treebuild.export_tree(hand_tree(), "graphml"))
    key = root.find("{*}key[@attr.type='boolean']").get("id")
    assert {data.text for data in root.iterfind(f".//{{*}}data[@key='{key}']")} == {"true", "false"}


def test_a_shipped_name_will_do_for_a_tree_and_every_repr_is_short(tmp_path):
    view = treebuild.inspect_tree("mastermind")
    assert len(treebuild.to_graph("mastermind")) == len(view.graph)
    assert json.loads(treebuild.export_tree("mastermind", "json"))["total"] == view.tree.total
    treebuild.draw_tree("mastermind", tmp_path / "page.html")
    assert "A strategy for mastermind" in (tmp_path / "page.html").read_text(encoding="utf-8")
    comparison = treebuild.compare_trees("mastermind", plain_tree(view.tree.game, tries=0))
    assert len(comparison.losses) > 100
    assert all(len(repr(value)) < 200 for value in (view, comparison, *comparison.forks))


def test_a_mixture_is_inspected_as_a_whole_and_for_one_secret(run):
    mixture = treebuild.load_mixture(MIXTURE)
    secret = max(mixture.hide, key=mixture.hide.get)
    assert json.loads(run("inspect", MIXTURE, "--json").stdout) == mixture.summary()
    data = json.loads(run("inspect", MIXTURE, "--json", "--secret", secret.upper()).stdout)
    assert (data["rank"], data["mean"], data["high"]) == (1, mixture.means[secret], mixture.high)
    assert "Hardest secrets" in run("inspect", MIXTURE).stdout
    assert (
        f"{mixture.means[secret]:.4f} guesses" in run("inspect", MIXTURE, "--secret", secret).stdout
    )
    for args in (["inspect", MIXTURE, "--worst"], ["compare", MIXTURE, "mastermind"]):
        refused = run(*args)
        assert refused.exit_code == 2 and "mixture" in refused.stderr


def test_a_seed_draws_one_tree_of_a_mixture(run, tmp_path):
    mixture, page = treebuild.load_mixture(MIXTURE), tmp_path / "page.html"
    exported = [run("export", MIXTURE, "--seed", seed).stdout for seed in range(6)]
    assert exported == [treebuild.export_tree(mixture.draw_tree(seed)) for seed in range(6)]
    assert len(set(exported)) > 1
    run("draw", MIXTURE, "--seed", 3, "-o", page)
    namesake = tmp_path / MIXTURE.name  # A page is titled by its file.
    treebuild.save_tree(mixture.draw_tree(3), namesake)
    treebuild.draw_tree(namesake, tmp_path / "same.html")
    assert page.read_bytes() == (tmp_path / "same.html").read_bytes()
