"""From files and arrays to raw series. Readers that need pandas are imported only when used."""
