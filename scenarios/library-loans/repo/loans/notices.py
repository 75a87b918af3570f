"""What we write to a borrower."""

from loans.fees import late_fee


def overdue_notice(title, kind, days_late):
    cents = late_fee(kind, days_late)
    days = "1 day" if days_late == 1 else f"{days_late} days"
    return f"{title} is {days} late. The fee so far is {cents // 100}.{cents % 100:02}."
