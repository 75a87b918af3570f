"""Due dates, late fees and overdue notices."""
