package data

// Times returns those of [Encoder.Columns] that hold dates or Unix times.
func (e *Encoder) Times() (names []string) {
	for _, in := range e.Inputs {
		if in.Kind == date || isUnixTime(in.Fence) {
			names = append(names, in.Name)
		}
	}
	return names
}
