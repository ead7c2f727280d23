"""Whether a text praises or blames: by a polarity lexicon with negation (Waltinger 5.2)."""
