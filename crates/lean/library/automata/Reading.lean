/-- The place values `U` with `U 0 = 1`, `U 1 = a + e` and `U (n + 2) = a * U (n + 1) + b * U n`. -/
structure Numeration where
  (a b e digits : Nat)
  laws : b ≤ a ∧ e ≤ 1 ∧ 2 ≤ a + b ∧ (digits = a + 1 ∨ digits = a ∧ b = 0 ∧ e = 0) := by decide
def Numeration.places (S : Numeration) : Nat → Nat × Nat
  | 0 => (1, S.e)
  | n + 1 => (S.a * (S.places n).1 + (S.places n).2, S.b * (S.places n).1)
def Numeration.U (S : Numeration) (n : Nat) : Nat := (S.places n).1

/-- An automaton on tuples of numbers. At each place it takes one step for each number. -/
structure Dfa where
  start : Nat
  next : Nat → Nat → Nat
  final : Nat → Bool
/-- The automaton's verdict on the last `n` places, from state `q`. -/
def Dfa.run (A : Dfa) (S : Numeration) : Nat → Nat → List Nat → Bool
  | 0, q, _ => A.final q
  | n + 1, q, xs => A.run S n ((xs.map (· / S.U n)).foldl A.next q) (xs.map (· % S.U n))
def Dfa.Accepts (A : Dfa) (S : Numeration) (xs : List Int) : Prop :=
  ∃ n, (∀ x ∈ xs, 0 ≤ x ∧ x < S.U n) ∧ A.run S n A.start (xs.map Int.toNat)
