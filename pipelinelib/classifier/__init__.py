"""From text to an answer: features, voters, a blend and a decision; and the model's file."""
