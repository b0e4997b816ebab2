"""Checks trees and certificates by the plain rules. It shares nothing with the search."""
