"""The compiled part of the search. Only the compiler imports these modules.

This folder holds the search itself. Each folder below it is one ending of a game, with a file for
each objective. `hooks.py` says what the search asks of them.
"""
