"""Text analysis: from text to folded words, and from words to stems."""
