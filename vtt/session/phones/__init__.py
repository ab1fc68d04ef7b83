"""Who may join from a phone, what each is given, and what each may do. It knows no Qt."""
