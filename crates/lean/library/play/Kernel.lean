/-- A set that no move stays in, and that some move reaches from outside, is that of the P-positions. -/
theorem kernel (C I : Pos → Prop) (acc : Acc Child p)
    (h : ∀ p, I p → Position p → (∀ q, Move p q → I q) ∧ (C p ↔ ¬Last p ∧ ∀ q, Move p q → ¬C q))
    (hi : I p) (hp : Position p) : (P p ↔ C p) ∧ (N p ↔ ¬C p) := by
  induction acc with | intro p _ ih =>
  obtain ⟨inside, cold⟩ := h p hi hp
  have ih q (m : Move p q) := ih q m (inside q m) (m.parts q (by simp [parts]))
  rw [P_iff, N_iff, cold]
  grind

theorem outcome (g : Pos → Nat) (I : Pos → Prop) (acc : Acc Child p)
    (h : ∀ p, I p → (∀ q, Child q p → I q) ∧ ¬Leads g p (g p) ∧ ∀ u < g p, Leads g p u) (hi : I p) (hp : Position p) :
    (P p ↔ g p = 0) ∧ (N p ↔ ¬g p = 0) :=
  kernel (g · = 0) I acc (fun p hi hp => by
    obtain ⟨inside, no, yes⟩ := h p hi
    have : g p = 0 ↔ ¬Leads g p 0 := ⟨fun e => e ▸ no, fun n => Nat.eq_zero_of_not_pos fun l => n (yes 0 l)⟩
    refine ⟨inside, this.trans ?_⟩
    rw [leads_iff]; simp only [worth]; grind) hi hp

theorem by_strategy (C : Pos → Prop) (ends : WellFounded Child)
    (stable : Always fun p => Position p → C p → ¬Offers C p ∧ ¬Last p)
    (wins : Always fun p => Position p → ¬C p → Offers C p ∨ Last p) (hp : Position p) : (P p ↔ C p) ∧ (N p ↔ ¬C p) :=
  kernel C (fun _ => True) (ends.apply p) (fun p _ hp => by
    have := stable.at p hp; have := wins.at p hp
    simp only [offers_iff hp] at *
    grind) trivial hp
theorem P.position (h : P p) : Position p := (P_iff.1 h).1
theorem N.position (h : N p) : Position p := (N_iff.1 h).elim (·.1) fun ⟨_, m, _⟩ => m.source
