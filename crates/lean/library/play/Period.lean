/-! The periodicity theorem of Guy and Smith. From some heap on, the heaps `n` and `n + period` have the same options,
but for a period added to some large parts. So values that repeat for long enough repeat for ever. -/

structure Period where
  (first length : Int)
  table : Nat → Nat
  laws : 0 ≤ first ∧ 0 < length := by decide
def Period.at (t : Period) (n : Int) : Nat :=
  t.table (if n < t.first then n else t.first + (n - t.first) % t.length).toNat
/-- The recursors make the heap a literal, so the kernel works out each value once. -/
def Period.value (t : Period) (n : Int) : Nat :=
  Int.rec (fun n => Nat.rec 0 (fun n _ => t.at (.ofNat n)) (Nat.add n 1)) (fun n => t.at (.negSucc n)) n
theorem Period.value_eq (t : Period) (n) : t.value n = t.at n := by cases n <;> rfl
theorem Period.repeats (t : Period) (h : t.first ≤ n) : t.value (n + t.length) = t.value n := by
  have := t.laws
  rw [value_eq, value_eq, Period.at, Period.at, if_neg (by omega), if_neg (by omega),
    show n + t.length - t.first = n - t.first + t.length by omega, Int.add_emod_right]
def Period.Like (t : Period) : List Int → List Int → Prop
  | [], [] => True
  | m :: ms, n :: ns => (n = m ∨ t.first ≤ m ∧ n = m + t.length) ∧ t.Like ms ns
  | _, _ => False
theorem Period.Like.worth {t : Period} (h : t.Like ms ns) : worth t.value ns = worth t.value ms := by
  fun_induction Period.Like t ms ns with
  | case1 => rfl
  | case2 m ms n ns ih => obtain ⟨rfl | ⟨le, rfl⟩, h⟩ := h <;> simp [Game.worth, ih h, t.repeats, *]
  | case3 => contradiction
def Period.Shifts (t : Period) (start : Int) : Prop := ∀ n : Int, t.first ≤ n → Position (n + t.length) ∧ Position n ∧
  (start ≤ n → ¬Offers (fun o => ¬Offers (t.Like o) (n + t.length)) n ∧
    ¬Offers (fun o => ¬Offers (t.Like · o) n) (n + t.length))
def Period.Spelt (t : Period) (S : Numeration) (A : Dfa) : Prop := ∀ n v : Int, A.Gives S n v →
  (t.first ≤ n → A.Gives S (n + t.length) v) ∧ ∀ u, A.Gives S n u → u = v

theorem Period.induction (t : Period) {p : Int → Prop} (start : Int) (h0 : t.first ≤ start)
    (base : ∀ n, 0 ≤ n → n ≤ start + t.length - 1 → p n) (step : ∀ n, start ≤ n → p n → p (n + t.length)) (n)
    (hn : 0 ≤ n) : p n := by
  have := t.laws
  induction n using (measure Int.toNat).wf.induction with | h n ih =>
  by_cases c : n ≤ start + t.length - 1
  · exact base n hn c
  · simpa using step (n - t.length) (by omega) (ih _ (show Int.toNat _ < Int.toNat _ by omega) (by omega))

theorem Period.right (t : Period) (start : Int) (places : Nat) (ends : WellFounded Child) (shifts : t.Shifts start)
    (spelt : t.Spelt S A) (obeys : ∀ n : Int, 0 ≤ n → n ≤ start + t.length - 1 → Position n → Obeys t.value n)
    (reads : ∀ n : Int, 0 ≤ n → n ≤ t.first + t.length - 1 → let xs : List Int := [n, t.value n]
      (∀ x ∈ xs, 0 ≤ x ∧ x < S.U places) ∧ A.run S places A.start (xs.map Int.toNat) := by decide +kernel)
    (late : t.first ≤ start := by decide) : Right S A := by
  have mex := t.induction (p := fun n => Position n → Mex t.value n (t.value n)) start late
    (fun n a b hp => (obeys n a b hp).mex hp) fun n hn ih _ => by
      obtain ⟨hm, hp, same⟩ := shifts n (by omega)
      obtain ⟨up, down⟩ := same hn
      simp only [offers_iff hp, offers_iff hm, not_exists, not_and, Classical.not_forall, Classical.not_not] at up down
      have leads u : Leads t.value (n + t.length) u ↔ Leads t.value n u := by
        simp only [leads_iff, Last, and_false, or_false]
        exact ⟨fun ⟨o, m, e⟩ => have ⟨k, m, like⟩ := down o m; ⟨k, m, like.worth ▸ e⟩,
          fun ⟨o, m, e⟩ => have ⟨k, m, like⟩ := up o m; ⟨k, m, like.worth.trans e⟩⟩
      simpa only [Mex, leads, t.repeats (n := n) (by omega)] using ih hp
  have gives := t.induction (p := fun n => A.Gives S n (t.value n)) t.first (Int.le_refl _)
    (fun n a b => ⟨places, reads n a b⟩) fun n hn ih => t.repeats hn ▸ (spelt n _ ih).1 hn
  have natural (n : Int) (hp : Position n) : 0 ≤ n := (position_natural n hp).1
  intro n hp v
  have := grundy_of t.value Position (ends.apply n)
    (fun n hp => ⟨fun q ⟨_, m, hq⟩ => m.parts q hq, mex n (natural n hp) hp⟩) hp
  rw [G_eq, this.value_eq]
  exact ⟨fun h => (spelt n v h).2 _ (gives n (natural n hp)), fun e => e ▸ gives n (natural n hp)⟩
