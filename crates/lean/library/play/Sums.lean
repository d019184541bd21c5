/-! The theorem of Sprague and Grundy: a sum is lost just when the nim-sum of its values is 0. -/

def Last (_ : Pos) : Prop := False
theorem leads_iff : Leads g p v ↔ (∃ o, Move p o ∧ worth g o = v) ∨ v = 0 ∧ Position p ∧ Last p := by
  have folds o : worth g o = o.foldr (g · ^^^ ·) 0 := by induction o <;> simp_all [worth]
  simp [Leads, Last, folds]
theorem worth_append : worth g (s ++ t) = worth g s ^^^ worth g t := by
  induction s <;> simp_all [worth, Nat.xor_assoc]

theorem lt_xor {u a b : Nat} (h : u < a ^^^ b) : u ^^^ b < a ∨ a ^^^ u < b := by
  induction a using Nat.strongRecOn generalizing u b with | ind a ih =>
  by_cases zero : a = 0
  · simp_all
  have half (x y : Nat) : (x ^^^ y) / 2 = x / 2 ^^^ y / 2 := Nat.xor_div_two
  have odd (x y : Nat) := @Nat.xor_mod_two_eq_one x y
  have := half a b; have := half u b; have := half a u
  by_cases same : u / 2 = a / 2 ^^^ b / 2
  · have := odd a b; have := odd u b; have := odd a u
    have : u / 2 ^^^ b / 2 = a / 2 := by simp [same, Nat.xor_assoc]
    have : a / 2 ^^^ u / 2 = b / 2 := by simp [same, ← Nat.xor_assoc]
    omega
  · have := @ih (a / 2) (by omega) (u / 2) (b / 2) (by omega); omega

theorem Step.cons (h : Step s t) : Step (p :: s) (p :: t) :=
  have ⟨l, q, r, o, es, m, et⟩ := h; ⟨p :: l, q, r, o, by simp [es], m, by simp [et]⟩
theorem Step.uncons (h : Step (p :: s) t) : (∃ o, Move p o ∧ t = o ++ s) ∨ ∃ u, Step s u ∧ t = p :: u := by
  obtain ⟨_ | ⟨a, l⟩, q, r, o, e, m, rfl⟩ := h <;> cases e
  · exact .inl ⟨o, m, rfl⟩
  · exact .inr ⟨_, ⟨l, q, r, o, rfl, m, rfl⟩, rfl⟩
theorem sum_ends (h : Acc Child p) : ∀ s, Acc (flip Step) s → Acc (flip Step) (p :: s) := by
  induction h with | intro p _ outer =>
  intro s acc
  induction acc with | intro s below inner =>
  refine ⟨_, fun t step => ?_⟩
  obtain ⟨o, m, rfl⟩ | ⟨u, inside, rfl⟩ := Step.uncons step
  · have children q (hq : q ∈ o) := outer q ⟨o, m, hq⟩
    clear m step
    induction o with
    | nil => exact ⟨_, below⟩
    | cons q o ih => exact children q (by simp) _ (ih fun r hr => children r (by simp [hr]))
  · exact inner u inside

theorem outcome (g : Pos → Nat) (I : Pos → Prop) (acc : Acc Child p)
    (h : ∀ p, I p → (∀ q, Child q p → I q) ∧ ¬Leads g p (g p) ∧ ∀ u < g p, Leads g p u) (hi : I p) (hp : Position p) :
    (P p ↔ g p = 0) ∧ (N p ↔ ¬g p = 0) := by
  simp only [leads_iff, Last, and_false, or_false] at h
  have changes {s t} (hs : ∀ p ∈ s, I p) (step : Step s t) : (∀ p ∈ t, I p) ∧ worth g t ≠ worth g s := by
    obtain ⟨l, p, r, o, rfl, m, rfl⟩ := step
    obtain ⟨inside, no, _⟩ := h p (hs p (by simp))
    refine ⟨by have := fun q hq => inside q ⟨o, m, hq⟩; grind, fun e => no ⟨o, m, ?_⟩⟩
    have := congrArg (fun x => worth g l ^^^ x ^^^ worth g r) e
    simp [worth_append, worth, ← Nat.xor_assoc] at this
    simpa [Nat.xor_assoc] using this
  have lowers s (hs : ∀ p ∈ s, I p) : ∀ u < worth g s, ∃ t, Step s t ∧ worth g t = u := by
    induction s with
    | nil => nofun
    | cons p s ih =>
      intro u lt
      rcases lt_xor lt with lt | lt
      · obtain ⟨o, m, e⟩ := (h p (hs p (by simp))).2.2 _ lt
        exact ⟨o ++ s, ⟨[], p, s, o, rfl, m, rfl⟩, by simp [worth_append, e, Nat.xor_assoc]⟩
      · obtain ⟨t, step, e⟩ := ih (fun q hq => hs q (by simp [hq])) _ lt
        exact ⟨_, step.cons, by simp [worth, e, ← Nat.xor_assoc]⟩
  have all s (acc : Acc (flip Step) s) (hs : ∀ p ∈ s, I p) :
      (Loses s ↔ worth g s = 0) ∧ (Wins s ↔ ¬worth g s = 0) := by
    induction acc with | intro s _ ih =>
    have ih t (step : Step s t) := ih t step (changes hs step).1
    have wins : Wins s ↔ ¬worth g s = 0 :=
      ⟨fun ⟨step, l⟩ e => (changes hs step).2 (((ih _ step).1.1 l).trans e.symm),
        fun n => have ⟨t, step, e⟩ := lowers s hs 0 (by omega); ⟨step, (ih t step).1.2 e⟩⟩
    refine ⟨⟨fun ⟨l⟩ => Classical.not_not.1 fun n => ?_,
      fun e => ⟨fun t step => (ih t step).2.2 (e ▸ (changes hs step).2)⟩⟩, wins⟩
    have ⟨t, step, e⟩ := lowers s hs 0 (by omega)
    exact (ih t step).2.1 (l t step) e
  simpa [P, N, hp, worth] using all [p] (sum_ends acc [] ⟨_, fun _ ⟨_, _, _, _, e, _⟩ => by simp at e⟩) (by simpa)
theorem P.position (h : P p) : Position p := h.1
theorem N.position (h : N p) : Position p := by
  obtain ⟨step, _⟩ := h
  obtain ⟨_, m, _⟩ | ⟨_, ⟨_, _, _, _, e, _⟩, _⟩ := step.uncons
  · exact m.source
  · simp at e
