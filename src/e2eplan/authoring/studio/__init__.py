"""`e2e studio`: a page on which a person runs, steps through, records and saves cases."""
