"""Every change to a campaign: each function is one transaction and one undo step."""
