"""Denis Berthier's ratings: whips, braids, and trial and error, on one search."""
