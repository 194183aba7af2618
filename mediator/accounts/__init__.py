"""Users, groups and tokens, and how a request over HTTP comes to be someone's."""
