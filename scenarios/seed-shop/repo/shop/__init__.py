"""The order book and the germination records."""
