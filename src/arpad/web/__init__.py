"""The library as web pages and as a JSON API."""
