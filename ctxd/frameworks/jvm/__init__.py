"""The frameworks of Java and Kotlin."""
