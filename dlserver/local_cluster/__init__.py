"""A whole cluster on one machine: what `dlserver cluster up` and `down` do."""
