/-! Finitely many cases, which the kernel works through. -/

/-! The kernel takes dozens of steps for each of `Int`'s own operations, and a few for these. -/
def difference (m n : Nat) : Int :=
  Bool.rec (.negSucc (Nat.sub n (Nat.succ m))) (.ofNat (Nat.sub m n)) (Nat.ble n m)
def plus (a b : Int) : Int := Int.rec
  (fun m => Int.rec (fun n => .ofNat (Nat.add m n)) (fun n => difference m (Nat.succ n)) b)
  (fun m => Int.rec (fun n => difference n (Nat.succ m)) (fun n => .negSucc (Nat.succ (Nat.add m n))) b) a
def minus (a b : Int) : Int := Int.rec
  (fun m => Int.rec (difference m) (fun n => .ofNat (Nat.add m (Nat.succ n))) b)
  (fun m => Int.rec (fun n => .negSucc (Nat.add m n)) (difference · m) b) a
def atMost (a b : Int) : Bool := Int.rec
  (fun m => Int.rec (Nat.ble m) (fun _ => false) b) (fun m => Int.rec (fun _ => true) (Nat.ble · m) b) a
theorem difference_eq : difference m n = (m : Int) - n := by
  unfold difference; have := @Nat.ble_eq n m
  cases h : Nat.ble n m <;> simp [h] at this ⊢ <;> omega
theorem add_plus (a b : Int) : a + b = plus a b := by cases a <;> cases b <;> simp [plus, difference_eq] <;> omega
theorem sub_minus (a b : Int) : a - b = minus a b := by cases a <;> cases b <;> simp [minus, difference_eq] <;> omega
theorem atMost_iff : atMost a b = true ↔ a ≤ b := by cases a <;> cases b <;> simp [atMost] <;> omega
def byBool {p : Prop} (b : Bool) : (b = true ↔ p) → Decidable p :=
  Bool.rec (fun h => .isFalse (nomatch h.2 ·)) (fun h => .isTrue (h.1 rfl)) b
theorem max_quick (a b : Int) : max a b = Bool.rec a b (atMost a b) := by
  have := @atMost_iff a b; cases h : atMost a b <;> simp [h] at this ⊢ <;> omega
theorem min_quick (a b : Int) : min a b = Bool.rec b a (atMost a b) := by
  have := @atMost_iff a b; cases h : atMost a b <;> simp [h] at this ⊢ <;> omega
namespace Quick
scoped instance (priority := high) (a b : Int) : Decidable (a ≤ b) := byBool _ atMost_iff
scoped instance (priority := high) (p q : Prop) [a : Decidable p] [b : Decidable q] : Decidable (p ∧ q) :=
  a.rec (fun n => .isFalse (n ·.1)) fun h => b.rec (fun n => .isFalse (n ·.2)) fun g => .isTrue ⟨h, g⟩
end Quick

theorem every_iff (p : Int → Prop) [DecidablePred p] (low high : Int) :
    allBelow (high + 1 - low).toNat (fun i => p (plus low (.ofNat i))) = true ↔ ∀ k, low ≤ k → k ≤ high → p k := by
  simp only [allBelow_iff, decide_eq_true_eq, ← add_plus, Int.ofNat_eq_natCast]
  exact ⟨fun h k _ _ => cast (congrArg p (by omega)) (h (k - low).toNat (by omega)),
    fun h i _ => h _ (by omega) (by omega)⟩
instance (low high : Int) (p : Int → Prop) [DecidablePred p] : Decidable (∀ k, low ≤ k → k ≤ high → p k) :=
  decidable_of_iff _ (every_iff p low high)
instance (low high : Int) (p : Int → Prop) [DecidablePred p] : Decidable (∃ k, low ≤ k ∧ k ≤ high ∧ p k) :=
  decidable_of_iff (¬∀ k, low ≤ k → k ≤ high → ¬p k) (by simp)
theorem ite_decided (c : Prop) [d : Decidable c] (a b : α) :
    @ite α c (Classical.propDecidable c) a b = bif decide c then a else b := by by_cases c <;> simp [*]
instance (c : Bool) (p q : Prop) [Decidable p] [Decidable q] : Decidable (bif c then p else q) :=
  match c with | true => ‹Decidable p› | false => ‹Decidable q›
theorem joined {p : Int → Prop} {low middle next high : Int} (h : ∀ k, low ≤ k → k ≤ middle → p k)
    (g : ∀ k, next ≤ k → k ≤ high → p k) (e : next ≤ middle + 1 := by decide) : ∀ k, low ≤ k → k ≤ high → p k :=
  fun k a b => if c : k ≤ middle then h k a c else g k (by omega) b
theorem widened {p : Int → Prop} {low high top : Int} (h : ∀ k, low ≤ k → k ≤ high → p k)
    (e : top ≤ high := by decide +kernel) : ∀ k, low ≤ k → k ≤ top → p k := fun k a _ => h k a (by omega)
