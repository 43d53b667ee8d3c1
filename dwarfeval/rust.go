package dwarfeval

func formatRust(*Value) *content { return nil }
