"""Pretrained sentence encoders: finding one, running it, and remembering its vectors."""
