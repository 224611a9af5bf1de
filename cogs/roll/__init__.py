"""Any dice, as typed."""
