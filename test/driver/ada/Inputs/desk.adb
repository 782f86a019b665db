--  A customer waits in a rendezvous while a clerk computes, and a guard waits
--  in an accept statement from start to end.

with Ada.Execution_Time; use Ada.Execution_Time;
with Ada.Real_Time;

procedure Desk is
   Sink : Natural := 0 with Volatile;

   task Clerk is
      entry Serve;
   end Clerk;

   task type Guard is
      entry Dismiss;
   end Guard;

   --  By the task's own clock, so that a busy machine changes nothing.
   procedure Compute is
      Done : constant CPU_Time := Clock + Ada.Real_Time.Milliseconds (300);
   begin
      while Clock < Done loop
         for Step in 1 .. 1_000_000 loop
            Sink := Step;
         end loop;
      end loop;
   end Compute;

   task body Clerk is
   begin
      accept Serve do
         Compute;
      end Serve;
   end Clerk;

   task body Guard is
   begin
      accept Dismiss;
   end Guard;

   Night_Guard : Guard;

   procedure Queue is
   begin
      Clerk.Serve;
   end Queue;
begin
   Queue;
   Night_Guard.Dismiss;
end Desk;
