"""What an analyst does with events: visits, watches, corrections, briefings."""
