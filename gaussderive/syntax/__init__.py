"""A formula as chains of relations between trees. What stays ambiguous on paper stays ambiguous here."""
