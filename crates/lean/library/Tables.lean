/-! Tables and loops for the kernel, which is quick with `Nat`'s own functions and with bare recursors.
No proof looks inside a table. -/

/-- Entry `i` of those that are packed into `n`, with `w` bits each. -/
def packed (w n i : Nat) : Nat := Nat.mod (Nat.shiftRight n (Nat.mul w i)) (Nat.pow 2 w)
def leaf (n _j : Nat) : Nat := n
def fork (even odd : Nat → Nat) (j : Nat) : Nat :=
  Bool.rec (even (Nat.div j 2)) (odd (Nat.div j 2)) (Nat.beq (Nat.mod j 2) 1)
/-- A table in blocks of 64. The recursor makes the block's number a literal, so the kernel finds each block once.
The same device serves wherever a number is used again. -/
def blocks (w : Nat) (block : Nat → Nat) (i : Nat) : Nat :=
  Nat.rec 0 (fun j _ => Nat.mod (Nat.shiftRight (block j) (Nat.mul w (Nat.mod i 64))) (Nat.pow 2 w))
    (Nat.add (Nat.div i 64) 1)

def both (a b : Bool) : Bool := Bool.rec false b a
def either (a b : Bool) : Bool := Bool.rec b true a
@[simp] theorem both_eq (a b) : both a b = (a && b) := by cases a <;> rfl
@[simp] theorem either_eq (a b) : either a b = (a || b) := by cases a <;> rfl

/-- It goes upward, and stops at the first failure. -/
def allFew (n : Nat) (f : Nat → Bool) : Bool :=
  Nat.rec true (fun m rest => Bool.rec false rest (f (Nat.sub n (Nat.add m 1)))) n
theorem allFew_iff {n f} : allFew n f = true ↔ ∀ i < n, f i = true := by
  suffices ∀ k ≤ n, (Nat.rec true (fun m rest => both (f (n - (m + 1))) rest) k : Bool) = true ↔
      ∀ i, n - k ≤ i → i < n → f i = true from (this n (Nat.le_refl n)).trans (by simp)
  intro k
  induction k with
  | zero => exact fun _ => ⟨by omega, fun _ => rfl⟩
  | succ k ih => intro h; dsimp only; rw [both_eq, Bool.and_eq_true, ih (by omega)]; grind

/-- Two levels keep the kernel's stack shallow. -/
def allBelow (n : Nat) (f : Nat → Bool) : Bool :=
  allFew (Nat.div (Nat.add n 127) 128) fun j =>
    allFew (Nat.sub 128 (Nat.sub 128 (Nat.sub n (Nat.mul 128 j)))) fun i =>
      Nat.rec false (fun i _ => f i) (Nat.add (Nat.add (Nat.mul 128 j) i) 1)
theorem allBelow_iff {n f} : allBelow n f = true ↔ ∀ i < n, f i = true := by
  simp only [allBelow, allFew_iff]
  show (∀ j < (n + 127) / 128, ∀ i < 128 - (128 - (n - 128 * j)), f (128 * j + i) = true) ↔ _
  refine ⟨fun h i _ => ?_, fun h j _ i _ => h _ (by omega)⟩
  simpa [Nat.div_add_mod] using h (i / 128) (by omega) (i % 128) (by omega)
