--  HEAP: ledger.keep allocations=5 allocated=2000 leaked=2000
--  HEAP: ledger.churn allocations=7 allocated=2800 temporary=7 leaked=0

with Ada.Unchecked_Deallocation;

procedure Ledger is
   type Page is array (1 .. 100) of Integer;
   type Reference is access Page;
   procedure Free is new Ada.Unchecked_Deallocation (Page, Reference);
   Last : Reference;

   procedure Keep is
   begin
      Last := new Page;
   end Keep;

   procedure Churn is
   begin
      Last := new Page;
      Free (Last);
   end Churn;
begin
   for Round in 1 .. 5 loop
      Keep;
   end loop;
   for Round in 1 .. 7 loop
      Churn;
   end loop;
end Ledger;
