/-! A function's automaton is right if it obeys the function's recursion, which automata can decide. -/

def Operation.unary (f : Nat → Nat) : Operation :=
  ⟨fun | [.ofNat n] => f n | _ => 0, 1, fun _ => by split <;> simp, fun _ _ h => by split at h <;> simp_all⟩
def Operation.binary (f : Nat → Nat → Nat) : Operation :=
  ⟨fun | [.ofNat m, .ofNat n] => f m n | _ => 0, 2, fun _ => by split <;> simp, fun _ _ h => by split at h <;> simp_all⟩
def Relation.unary (p : Int → Prop) (law : ∀ {n}, p n → 0 ≤ n) : Relation :=
  ⟨fun xs => p (xs.headD 0), 1, fun | [_], _, h => by simpa using law h⟩
theorem Spells.unary {f : Nat → Nat} (h : ∀ (x : Nat) (y : Int), A.Accepts S [x, y] ↔ f x = y) :
    Spells S A 2 (Operation.unary f).graph
  | [x, y], _ => h x y

def Recurs (S : Numeration) (A : Dfa) (base : Int) (step : Int → Int → Int) : Prop := ∀ x y, 0 ≤ x →
  (A.Accepts S [x, y] ↔ x = 0 ∧ 0 = y ∨ 0 < x ∧ ∃ z, A.Accepts S [x / base, z] ∧ step x z = y)
theorem Recurs.spells {base : Nat} {f : Nat → Nat} (h : Recurs S A base step) (zero : f 0 = 0)
    (succ : ∀ x : Nat, 0 < x → f x = step x (f (x / base))) (large : 2 ≤ base) :
    Spells S A 2 (Operation.unary f).graph := .unary fun x => by
  induction x using Nat.strongRecOn with | ind x ih =>
  intro y
  rw [h x y (by omega)]
  obtain rfl | pos := x.eq_zero_or_pos
  · simp [zero]
  · simp only [← Int.natCast_ediv, ih _ (Nat.div_lt_self pos large), succ x pos]; simp [pos, Nat.ne_of_gt pos]

def Bitwise (S : Numeration) (A : Dfa) (bit : Int → Int) : Prop := ∀ x y z, 0 ≤ x → 0 ≤ y → (A.Accepts S [x, y, z] ↔
  x + y = 0 ∧ 0 = z ∨ 0 < x + y ∧ ∃ w, A.Accepts S [x / 2, y / 2, w] ∧ 2 * w + bit (x % 2 + y % 2) = z)
theorem Bitwise.spells {f : Nat → Nat → Nat} (h : Bitwise S A bit) (zero : f 0 0 = 0)
    (succ : ∀ x y : Nat, f x y = 2 * f (x / 2) (y / 2) + bit (x % 2 + y % 2)) :
    Spells S A 3 (Operation.binary f).graph := by
  suffices ∀ n x y : Nat, x + y < n → ∀ z : Int, A.Accepts S [x, y, z] ↔ f x y = z from
    fun | [x, y, z], _ => this _ x y (Nat.lt_succ_self _) z
  intro n
  induction n with (intro x y lt z)
  | zero => omega
  | succ n ih =>
    rw [h x y z (by omega) (by omega)]
    by_cases c : x = 0 ∧ y = 0
    · simp [c, zero]
    · have ih : ∀ z : Int, A.Accepts S [x / 2, y / 2, z] ↔ _ := ih (x / 2) (y / 2) (by omega)
      simp only [ih, exists_eq_left', ← succ]; omega

def pick (c : Prop) (a b : Int) : Int := @ite _ c (Classical.propDecidable c) a b
