-- What scripts make the host hold. A script that the author placed has an account, which it shares
-- with all that it spawns, so that spawning scripts gains it nothing.

local native = require("@native::entity")
local snapshots = require("@native::snapshots")

local ledger = {}

-- In units of one script's memory: what an account may hold, and what all together may before each
-- is kept to a small allowance. So no number of greedy scripts can starve a modest one.
local ACCOUNT_SHARES, TOTAL_SHARES, ALLOWANCE = 16, 64, 64 << 10

-- What the books, and a handle, take for each entity.
local ENTRY_BYTES = 256

---@class Account
---@field founder Entity
---@field held table<Entity, integer>? The bytes that it added to each entity.
---@field bytes integer Their sum, and the memory of its scripts. Too high, if others have since removed things.
---@field added integer Since the last audit.
---@field auditedIn integer? The step of that.
---@field fuel integer? Spent in the step `fuelIn`.
---@field fuelIn integer?
---@field barred boolean? None of its scripts may run.

---@class Ledger
---@field share integer
---@field accounts table<Entity, Account> Of the entities that scripts run on, or have spawned.
---@field total integer
---@field step integer
---@field auditedIn integer?
local Ledger = {}
Ledger.__index = Ledger

---@param share integer The bytes that one script may use.
---@return Ledger
function ledger.new(share) return setmetatable({ share = share, accounts = {}, total = 0, step = 0 }, Ledger) end

---@param e Entity
---@return Account
function Ledger:accountOf(e)
  self.accounts[e] = self.accounts[e] or { founder = e, bytes = 0, added = 0 }
  return self.accounts[e]
end

---@param account Account
---@param bytes integer Negative for a refund.
function Ledger:charge(account, bytes)
  account.bytes, self.total = account.bytes + bytes, self.total + bytes
  account.added = account.added + math.max(bytes, 0)
end

---Refunds what is no longer in the scene.
---@param account Account
function Ledger:audit(account)
  local held = account.held or {}
  for e, bytes in pairs(held) do
    if native.exists(e) then
      held[e] = math.min(bytes, snapshots.weigh(e))
      self:charge(account, held[e] - bytes)
    else
      held[e], self.accounts[e] = nil, nil
      self:charge(account, -bytes - ENTRY_BYTES)
    end
  end
  account.added, account.auditedIn = 0, self.step
end

---@param self Ledger
---@param account Account
---@param bytes integer
---@return boolean
local function fits(self, account, bytes)
  local crowded = self.total + bytes > self.share * TOTAL_SHARES
  return account.bytes + bytes <= (crowded and ALLOWANCE or self.share * ACCOUNT_SHARES)
end

---Whether the account may grow by this much. Audits are rationed, to cost no more than the growth.
---@param account Account
---@param bytes integer
---@return boolean
function Ledger:admits(account, bytes)
  if account.added > self.share and (account.added * 2 > account.bytes or not fits(self, account, bytes)) then
    self:audit(account)
  end
  if fits(self, account, bytes) then
    return true
  elseif account.auditedIn ~= self.step then
    self:audit(account)
  end
  if self.auditedIn ~= self.step and self.total + bytes > self.share * TOTAL_SHARES then
    self.auditedIn = self.step
    for _, other in pairs(self.accounts) do
      if other.auditedIn ~= self.step then
        self:audit(other)
      end
    end
  end
  return fits(self, account, bytes)
end

---Notes that the account made an entity larger or smaller.
---@param account Account
---@param e Entity
---@param growth integer
function Ledger:note(account, e, growth)
  account.held = account.held or {}
  local before = account.held[e]
  if before or growth > 0 then
    account.held[e] = math.max((before or 0) + growth, 0)
    self:charge(account, account.held[e] - (before or -ENTRY_BYTES))
  end
end

---Notes that the account spawned an entity.
---@param account Account
---@param e Entity
---@return integer bytes
function Ledger:adopt(account, e)
  local bytes = snapshots.weigh(e)
  self.accounts[e] = account
  self:note(account, e, bytes)
  return bytes
end

return ledger
