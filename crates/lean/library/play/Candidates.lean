/-! What makes an automaton that of a Grundy level, or of the Grundy function. -/

def Relation.at (X : Pos → Prop) (law : ∀ {p}, X p → Position p) : Relation :=
  ⟨fun xs => X (ofCoords xs), dimension, fun xs len h => coords_of xs len ▸ naturals_iff.1 (position_natural _ (law h))⟩
def Operation.grundy : Operation := ⟨fun xs => G (ofCoords xs), dimension, fun _ => Int.natCast_nonneg _,
  fun xs len h => coords_of xs len ▸ naturals_iff.1 (position_natural _ (Classical.not_not.1 fun n =>
    h (congrArg Nat.cast (grundy_outside n).value_eq)))⟩
def Level (v : Nat) (p : Pos) : Prop := Position p ∧ G p = v
def Dfa.Holds (A : Dfa) (S : Numeration) (p : Pos) : Prop := A.Accepts S (coords p)
def Dfa.Gives (A : Dfa) (S : Numeration) (p : Pos) (v : Int) : Prop := A.Accepts S (coords p ++ [v])

def Equals (S : Numeration) (A : Dfa) (X : Pos → Prop) : Prop := Always fun p => A.Holds S p ↔ X p
theorem Equals.congr (h : Equals S A X) (e : ∀ p, X p ↔ Y p) : Equals S A Y := .of fun p => (h.at p).trans (e p)
theorem Equals.spells (h : Equals S A X) : Spells S A dimension fun xs => X (ofCoords xs) := fun xs len => by
  refine .trans ?_ (h.at _)
  rw [Dfa.Holds, coords_of _ (by simpa [ints])]

theorem P_level (ends : WellFounded Child) (p) : Level 0 p ↔ P p :=
  ⟨fun ⟨hp, e⟩ => ((grundy_value ends p).outcome hp).1.2 (by rw [G_eq] at e; omega),
    fun h => ⟨h.position, congrArg Nat.cast (((grundy_value ends p).outcome h.position).1.1 h)⟩⟩
theorem N_level (ends : WellFounded Child) (p) : Position p ∧ ¬Level 0 p ↔ N p := by
  have := (grundy_value ends p).outcome; have := @N.position p
  rw [P_level ends]; grind
theorem cold_level {C : Pos → Prop} (ends : WellFounded Child) (h : ∀ p, Position p → (P p ↔ C p)) (p) :
    Position p ∧ C p ↔ Level 0 p := by
  have := @P.position p; have := h p
  rw [P_level ends]; grind

def Below (p : Pos) : Nat → Prop
  | 0 => False
  | v + 1 => Level v p ∨ Below p v
/-- The positions that have no lower value, and no move into the set. -/
def Next (v : Nat) (C : Pos → Prop) (p : Pos) : Prop :=
  Position p ∧ ¬((match v with | 0 => Last p | v + 1 => Below p (v + 1)) ∨ Offers (each C) p)
theorem Equals.level (h : Equals S A (Next v (A.Holds S))) (ends : WellFounded Child)
    (single : ∀ o g, ∃ q, parts o = [q] ∧ worth g o = g q := by exact fun o _ => ⟨o, rfl, rfl⟩) :
    Equals S A (Level v) := .of fun p => by
  induction p using ends.induction with | h p ih =>
  refine (h.at p).trans (and_congr_right fun hp => ?_)
  have offers : Offers (each (A.Holds S)) p ↔ Offers (worth value · = v) p := by
    rw [offers_iff hp, offers_iff hp]
    refine exists_congr fun o => and_congr_right fun m => ?_
    obtain ⟨q, one, e⟩ := single o value
    have hq : q ∈ parts o := by simp [one]
    simp [each_iff, one, e, ih q (child_iff.2 ⟨o, m, hq⟩), Level, m.parts q hq, G_eq, Int.natCast_inj]
  have below n : Below p n ↔ value p < n := by induction n <;> simp [Below, Level, G_eq, *]; omega
  obtain ⟨no, yes⟩ := (grundy_value ends p).step.2
  have := yes v; have leads := leads_at (g := value) (u := v) hp
  rw [offers, G_eq]
  cases v <;> simp only [below] <;> grind

/-- On positions, the automaton gives the Grundy value. -/
def Right (S : Numeration) (A : Dfa) : Prop := ∀ p, Position p → ∀ v, A.Gives S p v ↔ G p = v
theorem Dfa.Gives.natural {A : Dfa} (h : A.Gives S p v) : 0 ≤ v := have ⟨_, h, _⟩ := h; (h v (by simp)).1
def Solves (S : Numeration) (A : Dfa) : Prop := Always fun p => Position p → (∃ v, A.Gives S p v) ∧ ∀ u, 0 ≤ u →
  let leads := Offers (Total (A.Gives S) · u) p ∨ Last p ∧ u = 0
  (A.Gives S p u → ¬leads) ∧ ((∃ v, A.Gives S p v ∧ u < v) → leads)
theorem Solves.right (h : Solves S A) (ends : WellFounded Child) : Right S A := fun p => by
  induction p using ends.induction with | h p ih =>
  intro hp
  obtain ⟨⟨w, hw⟩, h⟩ := h.at p hp
  have leads (u : Nat) : Offers (Total (A.Gives S) · u) p ∨ Last p ∧ (u : Int) = 0 ↔ Leads value p u := by
    rw [leads_at hp, offers_iff hp, offers_iff hp, Int.natCast_eq_zero]
    refine or_congr_left (exists_congr fun o => and_congr_right fun m => ?_)
    rw [total_iff (g := value) fun q hq => ih q (child_iff.2 ⟨o, m, hq⟩) (m.parts q hq), Int.natCast_inj]
  have only v (hv : A.Gives S p v) : G p = v := by
    obtain ⟨v, rfl⟩ := Int.eq_ofNat_of_zero_le hv.natural
    exact congrArg Nat.cast ((grundy_value ends p).step.2.unique
      ⟨fun l => (h v (by omega)).1 hv ((leads v).2 l), fun u _ => (leads u).1 ((h u (by omega)).2 ⟨v, hv, by omega⟩)⟩)
  exact fun v => ⟨only v, fun e => e ▸ only w hw ▸ hw⟩

def Pads (S : Numeration) (A : Dfa) : Prop :=
  Always fun p => naturals (coords p) → ¬Position p → ∀ v, A.Gives S p v ↔ 0 = v
theorem Right.spells (h : Right S A) (pads : Pads S A) : Spells S A (dimension + 1) Operation.grundy.graph := by
  intro xs len
  obtain rfl | ⟨ys, v, rfl⟩ := xs.eq_nil_or_concat
  · cases len
  have e := coords_of (ints ys) (by simpa [ints] using len)
  suffices A.Gives S (ofCoords (ints ys)) v ↔ G (ofCoords (ints ys)) = v by
    rw [Dfa.Gives, e] at this; simpa [ints, Operation.graph, Operation.grundy] using this
  by_cases hp : Position (ofCoords (ints ys))
  · exact h _ hp v
  · rw [pads.at _ (by rw [e]; simp [naturals_iff, ints]) hp, G_eq, (grundy_outside hp).value_eq]; rfl
