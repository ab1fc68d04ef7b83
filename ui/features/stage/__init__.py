"""The stage: a scene without a map."""
