"""What will I see in real use?"""
