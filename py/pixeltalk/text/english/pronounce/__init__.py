"""Words to phones: the user lexicon, homographs, the dictionary, morphology, then the G2P model."""
