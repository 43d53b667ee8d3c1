package debuginfo

import "slices"

// IsRewritten reports whether Binaryen wrote the table. It moves each row with the one
// instruction that the row starts at, and drops the row if that instruction is gone or the
// line is 0. The code of a dropped row then seems to belong to the row before it.
func (t *LineTable) IsRewritten() bool { return t.traces&ownAddress != 0 }

// IsGarbled reports whether Binaryen misread the table, as it does one that has discriminators.
// Of such a table only the rows from a function's start to its first discriminator are kept.
func (t *LineTable) IsGarbled() bool { return t.traces&wideDiscriminator != 0 }

func (t *LineTable) noteTraces(rows []Row) {
	// The row that ends a sequence tells whether Binaryen wrote it, so others need no search.
	if len(rows) == 0 || len(rows) > 1 && rows[len(rows)-1].traces == 0 {
		return
	}
	for i := range rows {
		t.traces |= rows[i].traces
	}
}

// beforeMisreading ends a sequence at the first row that Binaryen misread.
func (t *LineTable) beforeMisreading(rows []Row) []Row {
	if len(rows) == 0 || rows[len(rows)-1].traces == 0 {
		return rows
	}
	if i := slices.IndexFunc(rows, func(row Row) bool { return row.traces&wideDiscriminator != 0 || t.isCarriedOver(row) }); i >= 0 {
		rows = rows[:i+1]
		rows[i].Flags |= RowEndSequence
	}
	return rows
}

// isCarriedOver recognises the first row of a function for which Binaryen did not reset its state, as happens when
// the function before it loses its last instruction. Every line is then too high by that function's last. Compilers
// give a function's own row no column and no marks, so those show it.
func (t *LineTable) isCarriedOver(row Row) bool {
	return row.Column != 0 && row.Flags&RowPrologueEnd != 0 && t.startsFunction(row.Address)
}

func (t *LineTable) startsFunction(address Address) bool {
	bodyEnd := t.machine.unit.info.options.BodyEnd
	if bodyEnd == nil {
		return false
	}
	_, ok := bodyEnd(address)
	return ok
}
