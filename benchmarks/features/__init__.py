"""One run that times every feature through each interface that has it, beside the peers."""
