"""The compiled part of the search. Only the compiler imports these modules."""
