package strategy

// Random asks in pool order, a uniform shuffle that the seed fixes. It is the
// baseline that every other strategy has to beat. It fits no model.
type Random struct{}

// Select returns the first k candidates in pool order.
func (Random) Select(q Query, k int) ([]int, error) { return q.sample(k), nil }

// Passive implements [Passive].
func (Random) Passive() {}

func (Random) String() string { return "random" }

// sample returns the first k candidates in pool order.
func (q Query) sample(k int) []int {
	if k <= 0 || len(q.Candidates) == 0 {
		return nil
	}
	return q.Pool.First(k, q.Candidates)
}
