"""The compiled part of the matrix. Only the compiler imports these modules."""
