/-! An existential quantifier, by the subset construction. Its variable is read last. A member of a subset is twice
a node, plus 1 if the variable's last digit was `a`. -/

def Dfa.advance (A : Dfa) (m d : Nat) : Nat := Nat.add (Nat.mul 2 (A.next (Nat.div m 2) d)) (Nat.mod m 2)
def Dfa.guess (A : Dfa) (S : Numeration) (m d : Nat) : Nat :=
  Nat.add (Nat.mul 2 (A.next (Nat.div m 2) d)) (Bool.rec 0 1 (Nat.beq d S.a))
def Numeration.choices (S : Numeration) (m : Nat) : Nat := Bool.rec S.digits S.b (Nat.beq (Nat.mod m 2) 1)
def Numeration.bound (S : Numeration) (m n : Nat) : Nat := if m % 2 = 1 then S.V n else S.U n
/-- Some `n` places of the hidden variable lead from the member to acceptance. -/
def Dfa.Has (A : Dfa) (S : Numeration) (n m : Nat) (xs : List Nat) : Prop :=
  ∃ y < S.bound m n, A.run S n (m / 2) (xs ++ [y])

theorem Dfa.advance_fold (A : Dfa) (ds : List Nat) (m) :
    ds.foldl A.advance m = 2 * ds.foldl A.next (m / 2) + m % 2 := by
  induction ds generalizing m with
  | nil => simp; omega
  | cons d ds ih =>
    have : A.advance m d = 2 * A.next (m / 2) d + m % 2 := rfl
    rw [List.foldl_cons, ih, List.foldl_cons, show A.advance m d / 2 = A.next (m / 2) d by omega]; omega

theorem Dfa.has_succ (A : Dfa) (S : Numeration) (n m xs) : A.Has S (n + 1) m xs ↔
    let k := (xs.map (· / S.U n)).foldl A.advance m
    ∃ d < S.choices k, A.Has S n (A.guess S k d) (xs.map (· % S.U n)) := by
  have hk := A.advance_fold (xs.map (· / S.U n)) m
  generalize (xs.map (· / S.U n)).foldl A.advance m = k at hk
  have guess d : A.guess S k d = 2 * A.next (k / 2) d + if d = S.a then 1 else 0 := by
    unfold Dfa.guess; cases c : Nat.beq d S.a
    · rw [if_neg (Nat.ne_of_beq_eq_false c)]; rfl
    · rw [if_pos (Nat.eq_of_beq_eq_true c)]; rfl
  have choices : S.choices k = if m % 2 = 1 then S.b else S.digits := by
    unfold Numeration.choices; rw [show Nat.mod k 2 = m % 2 by show k % 2 = _; omega]
    rcases Nat.mod_two_eq_zero_or_one m with e | e <;> rw [e] <;> rfl
  have run y : A.run S (n + 1) (m / 2) (xs ++ [y]) =
      A.run S n (A.guess S k (y / S.U n) / 2) (xs.map (· % S.U n) ++ [y % S.U n]) := by
    have : A.guess S k (y / S.U n) / 2 = A.next (k / 2) (y / S.U n) := by rw [guess]; split <;> omega
    rw [this, show k / 2 = (xs.map (· / S.U n)).foldl A.next (m / 2) by omega]; simp [Dfa.run]
  have bound d : S.bound (A.guess S k d) n = if d = S.a then S.V n else S.U n := by
    rw [guess, Numeration.bound]; split <;> simp
  simp only [Has, run, bound, choices]
  have := S.V_le n; have := S.V_le (n + 1); have laws := S.laws
  constructor
  · rintro ⟨y, hy, h⟩
    have digit := S.digit (x := y) (n := n) (by grind [Numeration.bound])
    have := @S.digit_tight y n; have := S.rest_lt y n
    exact ⟨y / S.U n, by grind [Numeration.bound], y % S.U n, by grind, h⟩
  · rintro ⟨d, hd, y, hy, h⟩
    have lt : y < S.U n := by grind
    refine ⟨S.U n * d + y, ?_, ?_⟩
    · have below k (h : d + 1 ≤ k) := Nat.mul_le_mul_right (S.U n) h
      have := below S.a; have := below S.b
      rw [Numeration.bound, S.U_succ, S.V_succ]; grind
    · rwa [Nat.mul_add_div (S.U_pos n), Nat.mul_add_mod, Nat.div_eq_of_lt lt, Nat.mod_eq_of_lt lt]

/-- Sets are compared as numbers, with a bit for each member. -/
def union (f : Nat → Nat) (ms : List Nat) : Nat := List.rec 0 (fun m _ rest => Nat.lor (f m) rest) ms
def unionBelow (f : Nat → Nat) (n : Nat) : Nat := Nat.rec 0 (fun d rest => Nat.lor (f d) rest) n
theorem union_bit : (union f ms).testBit i ↔ ∃ m ∈ ms, (f m).testBit i := by
  induction ms with
  | nil => simp [union]
  | cons m ms ih => show (f m ||| union f ms).testBit i ↔ _; simp [ih]
theorem unionBelow_bit : (unionBelow f n).testBit i ↔ ∃ d < n, (f d).testBit i := by
  induction n with
  | zero => show Nat.testBit 0 i ↔ _; simp
  | succ n ih => show (f n ||| unionBelow f n).testBit i ↔ _; simp [ih, Nat.exists_lt_succ_right, or_comm]

structure Subset where
  node : Nat
  members : List Nat
/-- A label is a node, a count and the members, with `w` bits each. -/
def Subset.read (w s : Nat) : Subset :=
  ⟨packed w s 0, Nat.rec [] (fun i rest => packed w s (Nat.add i 2) :: rest) (packed w s 1)⟩
def Subset.follows (S : Numeration) (A C : Dfa) (visible : Bool) (s : Subset) (d : Nat) (t : Subset) : Bool :=
  both (Nat.beq t.node (C.on visible s.node d)) <| Nat.beq (union (Nat.pow 2) t.members) <| Bool.rec
    (union (fun m => unionBelow (fun e => Nat.pow 2 (A.guess S m e)) (S.choices m)) s.members)
    (union (fun m => Nat.pow 2 (A.advance m d)) s.members) visible

/-- The witness may be longer than the other numbers, so the first subset has all that leading zeros reach. -/
def Dfa.padding (A : Dfa) (S : Numeration) (k m : Nat) : List Nat :=
  let m := (List.replicate k 0).foldl A.advance m
  (List.range (S.choices m)).map (A.guess S m)
def reached (start : Nat) (next : Nat → List Nat) : List Nat → Bool
  | [] => true
  | m :: ms => (m == start || ms.any fun k => (next k).contains m) && reached start next ms

def projectionChecks (S : Numeration) (A C : Dfa) (as cs : List Nat) (x w : Nat)
    (first : Layer Nat) (rest : List (Layer Nat)) : Bool :=
  let s := Subset.read w (first.label 0)
  decide (as = cs ++ [x] ∧ x ∉ cs ∧ s.node = C.start ∧ 2 * A.start ∈ s.members ∧
    ∀ m ∈ s.members, A.padding S cs.length m ⊆ s.members) && reached (2 * A.start) (A.padding S cs.length) s.members &&
  closed S id (fun v => Subset.follows S A C (cs.contains v))
    (fun s => C.final s.node == s.members.any fun m => A.final (m / 2) && Nat.blt 0 (S.bound m 0)) as
    (first.map (Subset.read w)) (rest.map (Layer.map (Subset.read w)))

theorem Subset.chain {cs : List Nat} (hx : x ∉ cs) (Q : Nat → Prop) : ∀ {vs : List Nat} {s t}, vs ⊆ cs →
    Chain (fun v => follows S A C (cs.contains v)) digit (vs ++ [x]) s t → t.node = C.step vs digit s.node ∧
      ((∃ m ∈ t.members, Q m) ↔ ∃ m ∈ s.members, let k := (vs.map digit).foldl A.advance m
        ∃ d < S.choices k, Q (A.guess S k d))
  | [], s, _, _, ⟨t, h, rfl⟩ => by
    simp [follows, hx] at h
    have := fun i => Bool.eq_iff_iff.1 (congrArg (·.testBit i) h.2)
    simp [union_bit, unionBelow_bit, Nat.testBit_two_pow] at this
    exact ⟨h.1, by simp only [this, List.map_nil, List.foldl_nil]; grind⟩
  | v :: vs, s, t, sub, ⟨u, h, rest⟩ => by
    have ih := chain hx Q (List.cons_subset.1 sub).2 rest
    simp [follows, (List.cons_subset.1 sub).1] at h
    have := fun i => Bool.eq_iff_iff.1 (congrArg (·.testBit i) h.2)
    simp [union_bit, Nat.testBit_two_pow] at this
    refine ⟨by rw [ih.1, h.1]; rfl, ih.2.trans ⟨?_, fun ⟨m, hm, h⟩ => ⟨_, (this _).2 ⟨m, hm, rfl⟩, h⟩⟩⟩
    rintro ⟨_, image, h⟩
    obtain ⟨m, hm, rfl⟩ := (this _).1 image
    exact ⟨m, hm, h⟩

theorem update_lt {S : Numeration} (hρ : ∀ v, ρ v < S.U n) (hy : y < S.U n) (v) : update ρ x y v < S.U n := by
  unfold update; split <;> simp [*]
theorem map_update {vs : List Nat} (h : x ∉ vs) : vs.map (update ρ x y) = vs.map ρ :=
  List.map_congr_left fun v _ => if_neg (by grind)

theorem Decides.project (hA : Decides S A as p) (h : projectionChecks S A C as cs x w first rest = true) :
    Decides S C cs fun ρ => ∃ y, p (update ρ x y) := by
  simp only [projectionChecks, Bool.and_eq_true, decide_eq_true_eq] at h
  obtain ⟨⟨⟨rfl, hx, node, start, pads⟩, reach⟩, h⟩ := h
  have subsets := closed_sound h
    (fun n s ρ => C.run S n s.node (cs.map ρ) ↔ ∃ m ∈ s.members, A.Has S n m (cs.map ρ))
    (fun s h => by
      simp only [Dfa.run, eq_of_beq h, Dfa.Has, List.any_eq_true, Bool.and_eq_true, Nat.blt_eq]
      exact exists_congr fun m => and_congr_right fun _ => ⟨fun h => ⟨0, h.2, h.1⟩, fun ⟨_, l, h⟩ => ⟨h, by omega⟩⟩)
    (fun n s t ρ chain ih => by
      obtain ⟨node, members⟩ := Subset.chain hx (A.Has S n · (cs.map (ρ · % S.U n))) (List.Subset.refl _) chain
      rw [Dfa.run_succ, show C.step cs _ s.node = t.node from node.symm, ih, members]
      simp only [Dfa.has_succ, List.map_map, Function.comp_def, id])
  intro n ρ hρ
  rw [← node]
  refine (subsets n ρ hρ).trans ?_
  dsimp only [Layer.map]
  clear subsets h
  generalize (Subset.read w (first.label 0)).members = ms at *
  have small k v := Nat.lt_of_lt_of_le (hρ v) (S.U_mono (Nat.le_add_right n k))
  have pad k m : A.Has S (n + k + 1) m (cs.map ρ) ↔ ∃ j ∈ A.padding S cs.length m, A.Has S (n + k) j (cs.map ρ) := by
    simp only [Dfa.has_succ, List.map_map, Function.comp_def, Nat.div_eq_of_lt (small k _),
      Nat.mod_eq_of_lt (small k _), List.map_const', Dfa.padding, List.mem_map, List.mem_range]
    exact ⟨fun ⟨d, hd, h⟩ => ⟨_, ⟨d, hd, rfl⟩, h⟩, fun ⟨_, ⟨d, hd, e⟩, h⟩ => ⟨d, hd, e ▸ h⟩⟩
  have atStart k : A.Has S (n + k) (2 * A.start) (cs.map ρ) ↔ ∃ y < S.U (n + k), p (update ρ x y) := by
    simp only [Dfa.Has, Numeration.bound, Nat.mul_mod_right, Nat.zero_ne_one, if_false]
    refine exists_congr fun y => and_congr_right fun hy => ?_
    simpa [map_update hx, show update ρ x y x = y from if_pos rfl] using hA _ _ (update_lt (x := x) (small k) hy)
  constructor
  · rintro ⟨m, hm, h⟩
    suffices ∀ m ∈ ms, ∀ k, A.Has S (n + k) m (cs.map ρ) → ∃ y, p (update ρ x y) from this m hm 0 h
    clear start pads hm
    induction ms with
    | nil => simp
    | cons j ms ih =>
      simp [reached] at reach
      refine List.forall_mem_cons.2 ⟨fun k h => ?_, ih reach.2⟩
      obtain rfl | ⟨i, hi, hj⟩ := reach.1
      · exact ((atStart k).1 h).imp fun _ h => h.2
      · exact ih reach.2 i hi (k + 1) ((pad k i).2 ⟨j, hj, h⟩)
  · rintro ⟨y, h⟩
    suffices ∀ k, ∀ m ∈ ms, A.Has S (n + k) m (cs.map ρ) → ∃ m ∈ ms, A.Has S n m (cs.map ρ) from
      this _ _ start ((atStart (2 * y)).2 ⟨y, Nat.lt_of_lt_of_le (S.lt_U y) (S.U_mono (by omega)), h⟩)
    intro k
    induction k with
    | zero => exact fun m hm h => ⟨m, hm, h⟩
    | succ k ih => exact fun m hm h => have ⟨j, hj, h⟩ := (pad k m).1 h; ih j (pads m hm hj) h

theorem Decides.vacuous (hA : Decides S A as p) (hx : x ∉ as) : Decides S A as fun ρ => ∃ y, p (update ρ x y) := by
  intro n ρ hρ
  have same y : p (update ρ x y) ↔ p ρ := by
    have hρ v := Nat.lt_of_lt_of_le (hρ v) (S.U_mono (Nat.le_add_right n (2 * y)))
    rw [← hA _ _ hρ, ← hA _ _ (update_lt hρ (Nat.lt_of_lt_of_le (S.lt_U y) (S.U_mono (by omega)))), map_update hx]
  simp [same, hA n ρ hρ]
