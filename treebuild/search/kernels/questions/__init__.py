"""Keys, which end when the cases left have one verdict. Their columns go cheapest first."""
