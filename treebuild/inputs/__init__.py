"""What people bring, in three steps.

`sources` turns any file or data frame into text, and `rows` and `literals` turn text into rows.
From rows, `lists` and `columns` take words and their weights, and `tables` a game's table.
"""
