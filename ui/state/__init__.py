"""What panes share: the open campaign as signals, the selection, marks and preferences."""
