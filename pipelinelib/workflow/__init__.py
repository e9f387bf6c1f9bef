"""What the rules and their scripts share: settings, receipts, and what a run prints."""
