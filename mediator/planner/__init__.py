"""From a SELECT to its rows: bind (`query`), rewrite (`rules`), scatter and merge (`scatter`), and `finish`."""
