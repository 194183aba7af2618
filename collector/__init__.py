"""Files in, extractions and segments out: readers, the extractor and the classifier."""
