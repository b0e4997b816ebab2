"""Games that end when the secret is guessed, and the scans of their many guesses."""
