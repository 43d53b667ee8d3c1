package dwarfeval

func formatZig(*Value) *content { return nil }
