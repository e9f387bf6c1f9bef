"""What the rules and their scripts share: settings, receipts and running a job."""
