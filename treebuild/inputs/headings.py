"""What people call the columns of a list or a table. A name only ever settles a doubt."""

import re

is_word_heading = re.compile(
    r"(?i)(words?|wordlist|answers?|solutions?|secrets?|guess|guesses|entry|entries|terms?|token|"
    r"lemma|headword|spelling|wort|wörter|mots?|palabras?|parol[ae]|palavras?|woord|woorden|ord|"
    r"słowo|slovo|sana|kelime|слово|слова|λέξη)[.:]*"
).fullmatch
is_weight_heading = re.compile(
    r"(?i)([np][.:]*$|(.*[\W_])?(counts?|weights?|frequency|frequencies|freq|probability|prob|"
    r"prior|share|percent|occurrences|anzahl|anteil|häufigkeit|gewicht|fréquence|poids|nombre|"
    r"frecuencia|peso|frequenza|frequência|частота)(\b|_))"
).match
is_rank_heading = re.compile(
    r"(?i)(.*[\s_])?(#|rank|index|idx|id|no|nr|num|number|row|line|position|day|rang)([\s_.:]|$)"
).match
is_id_heading = re.compile(r"(?i)(.*[\s_])?(#|id|uuid|index|no|nr|row|unnamed: 0)\.?").fullmatch
is_total_label = re.compile(
    r"(?i)(total[es]?|totaal|sum|summe|gesamt|somme|suma|итого)[.:]*"
).fullmatch
